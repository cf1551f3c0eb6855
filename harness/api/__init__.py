"""A function for each command, made of the layers below. Nothing here prints."""
