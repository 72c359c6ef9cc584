"""The JSON API, and the page that uses it."""

from jobsift.errors import needs_extra

with needs_extra("web", "The web page"):
    from jobsift.web.app import create_app
    from jobsift.web.server import serve

__all__ = ["create_app", "serve"]
