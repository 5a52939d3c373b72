"""The full-screen app. It begins in `app`; `links` and `identity` can be imported without Textual."""
