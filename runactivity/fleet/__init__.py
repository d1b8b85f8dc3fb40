"""Careers: companies, the certificates that they trade, and the trains that they drive."""
