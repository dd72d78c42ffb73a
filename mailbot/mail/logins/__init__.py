"""The forms of `Login`: a password, Google's OAuth and Microsoft's."""
