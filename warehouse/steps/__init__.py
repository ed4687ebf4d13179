"""What build steps run on: the store, their versions, their engine and their expectations."""
