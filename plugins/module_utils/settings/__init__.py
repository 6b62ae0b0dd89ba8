"""Every setting of the collection: its declaration, and how a value as people type it becomes a typed one."""
