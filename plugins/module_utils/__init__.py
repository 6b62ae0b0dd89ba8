"""Private to the collection: any name here may change in any release."""
