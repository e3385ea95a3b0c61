objective: "An option set to 0, false or an empty string is kept; only a missing one gets its default."
checks: ["node --test zero-option.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
