objective: "Versions compare part by part as numbers; a missing part is 0."
checks: ["node --test versions.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
