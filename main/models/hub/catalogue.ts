export interface CatalogueEntry {
  name: string;
  repository: string;
  /** The end of the GGUF file's name; or a pinned safetensors checkpoint, with each file's SHA-256. */
  source: { quant: string } | { revision: string; files: Record<string, string> };
  sizeBytes: number;
  note: string | null;
}

/** Models for the embedded engine, the ablest first. Those that activate few weights a token are usable on a CPU. */
export const CATALOGUE: readonly CatalogueEntry[] = [
  {
    name: 'qwen3.6-35b-a3b',
    repository: 'unsloth/Qwen3.6-35B-A3B-GGUF',
    source: { quant: 'UD-Q4_K_M' },
    sizeBytes: 22.1e9,
    note: null,
  },
  {
    name: 'gpt-oss-20b',
    repository: 'unsloth/gpt-oss-20b-GGUF',
    source: { quant: 'Q4_K_M' },
    sizeBytes: 11.6e9,
    note: null,
  },
  {
    name: 'qwen3.5-9b',
    repository: 'unsloth/Qwen3.5-9B-GGUF',
    source: { quant: 'Q4_K_M' },
    sizeBytes: 5.7e9,
    note: null,
  },
  {
    name: 'qwen3.5-4b',
    repository: 'unsloth/Qwen3.5-4B-GGUF',
    source: { quant: 'Q4_K_M' },
    sizeBytes: 2.7e9,
    note: null,
  },
  {
    name: 'qwen2.5-coder-1.5b',
    repository: 'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF',
    source: { quant: 'Q4_K_M' },
    sizeBytes: 1.1e9,
    note: 'For the smallest fixes only.',
  },
  {
    name: 'smollm2-1.7b',
    repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
    source: {
      revision: '31b70e2e869a7173562077fd711b654946d38674',
      files: {
        'config.json': '994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea',
        'tokenizer.json': '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
        'tokenizer_config.json': '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
        'model.safetensors': 'f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8',
      },
    },
    sizeBytes: 3.42e9,
    note: 'Fixes only some one-line bugs.',
  },
  {
    name: 'smollm2-135m',
    repository: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    source: {
      revision: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
      files: {
        'config.json': '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a',
        'tokenizer.json': '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
        'tokenizer_config.json': '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
        'model.safetensors': '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
      },
    },
    sizeBytes: 0.27e9,
    note: 'A last resort: it shows the whole path working, but is too small to fix real bugs.',
  },
];
