objective: "The last chunk may be short; no item is dropped."
checks: ["node --test chunk.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
