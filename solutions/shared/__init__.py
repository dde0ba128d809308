"""Drivers and rules that several exercises share."""
