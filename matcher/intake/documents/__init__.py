"""CVs and job adverts, in any usual format, to plain text."""

from matcher.intake.documents.formats import SUFFIXES, read_document
from matcher.intake.documents.parallel import read_documents
from matcher.intake.documents.results import Document

__all__ = ["SUFFIXES", "Document", "read_document", "read_documents"]
