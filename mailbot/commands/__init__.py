"""What the user says, by reply, on the command line or through the API, and the answer to it."""
