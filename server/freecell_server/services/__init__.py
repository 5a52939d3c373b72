"""Features written once above the store: players, rooms, the room list, chat, presence and results."""
