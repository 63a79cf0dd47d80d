"""Compiled evaluation, certified digits, integer minimisation and root brackets."""
