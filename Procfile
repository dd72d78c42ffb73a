web: mailbot run
