"""Skills by term confidence and syntactic expansion.

After Smith, Braschler, Weiler and Haberthuer, "Syntax-based Skill Extractor for Job Advertisements".
"""

from jobsift.syntax.model import load_syntax

__all__ = ["load_syntax"]
