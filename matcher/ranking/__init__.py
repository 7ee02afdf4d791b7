"""A job in; every candidate's score out."""
