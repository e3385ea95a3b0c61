objective: "Retry when the promise rejects, and pass on the last error when no try is left."
checks: ["node --test retry.test.ts"]
held_out: { files: ["hidden/**"], checks: ["node --test hidden/more.test.ts"] }
