"""A fictional company's jobs, candidates and outcomes, for trying Matcher without data of one's own."""

from matcher.demo.company import sample_company

__all__ = ["sample_company"]
