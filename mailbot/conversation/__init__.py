"""The bot and its owner, by mail: the digest, reply commands and their answers."""
