"""The steps that the roles run on a host, through the module tf_chain."""
