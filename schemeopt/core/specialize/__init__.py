"""Specialization of recursive procedures, after Dustin DeWeese's PoprC."""
