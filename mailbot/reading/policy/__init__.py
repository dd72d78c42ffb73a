"""What a mail says about returning things: windows, last days and final sale."""
