objective: "A listener that removes itself must not make any other miss the event."
checks: ["node --test emitter.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
