"""The paper's model (section 2.3). All but `settings` needs the extra `neural`."""
