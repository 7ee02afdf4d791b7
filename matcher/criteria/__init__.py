"""What a job asks for, and where a résumé shows it. Plain text in, spans of that text out."""
