"""Links skills and titles to a taxonomy: an ESCO download, or the user's own table."""

from jobsift.meaning.taxonomy.linker import Taxonomy

__all__ = ["Taxonomy"]
