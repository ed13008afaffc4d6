"""Limits and theorems about evidence, derived by the engine for any numbers or symbols."""
