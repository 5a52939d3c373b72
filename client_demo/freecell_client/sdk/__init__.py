"""The typed async client. Its public names are exported by `freecell_client`."""
