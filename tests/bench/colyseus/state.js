// A race in schema state. A pile is a short string, a letter for each card, so a move changes few fields.

import { schema } from "@colyseus/schema";

export const Board = schema({ piles: ["string"], moves: "uint32", home: "uint8" }, "Board");
export const Race = schema({ boards: [Board] }, "Race");
