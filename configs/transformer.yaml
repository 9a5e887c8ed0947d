# Speed of the layers of BERT-base and Llama 3 8B, on torch or ascend.
# There is one sequence. Prefill has 128 tokens. Decode has one new token, and 2048 in its cache.
#
#               hidden  heads      key-value heads  MLP
#   BERT-base   768     12 of 64   12               3072
#   Llama 3 8B  4096    32 of 128  8                14336
seed: 1
dtype: [fp16, bf16]
rounds: 5

x-tokens: &decode_and_prefill [1, 128]

sweeps:
  # M is the tokens. A linear layer stores its weight as N x K, so the product reads it transposed.
  - {name: BERT QKV, op: addmm, M: 128, K: 768, N: 2304, self.shape: 2304, mat2.layout: transposed}
  - {name: BERT output, op: addmm, M: 128, K: 768, N: 768, self.shape: 768, mat2.layout: transposed}
  - {name: BERT MLP up, op: addmm, M: 128, K: 768, N: 3072, self.shape: 3072, mat2.layout: transposed}
  - {name: BERT MLP down, op: addmm, M: 128, K: 3072, N: 768, self.shape: 768, mat2.layout: transposed}
  - {name: Llama QKV, op: mm, M: *decode_and_prefill, K: 4096, N: 6144, mat2.layout: transposed}
  - {name: Llama output, op: mm, M: *decode_and_prefill, K: 4096, N: 4096, mat2.layout: transposed}
  - {name: Llama MLP gate or up, op: mm, M: *decode_and_prefill, K: 4096, N: 14336, mat2.layout: transposed}
  - {name: Llama MLP down, op: mm, M: *decode_and_prefill, K: 14336, N: 4096, mat2.layout: transposed}

  # B is the key-value heads. In Llama, four query heads share each one, so M is four times the tokens.
  - {name: BERT scores, op: batch_mat_mul, B: 12, M: 128, K: 64, N: 128, mat2.layout: transposed}
  - {name: BERT context, op: batch_mat_mul, B: 12, M: 128, K: 128, N: 64}
  - {name: Llama prefill scores, op: batch_mat_mul, B: 8, M: 512, K: 128, N: 128, mat2.layout: transposed}
  - {name: Llama prefill context, op: batch_mat_mul, B: 8, M: 512, K: 128, N: 128}
  - {name: Llama decode scores, op: batch_mat_mul, B: 8, M: 4, K: 128, N: 2048, mat2.layout: transposed}
  - {name: Llama decode context, op: batch_mat_mul, B: 8, M: 4, K: 2048, N: 128}

  # The scores are heads x queries x keys.
  - {name: BERT softmax, op: softmax, shape: 12x128x128}
  - {name: Llama softmax, op: softmax, shapes: [32x128x128, 32x1x2048]}

  - {name: BERT layer norm, op: layer_norm, shape: 128x768, eps: 1e-12}
  - {name: Llama RMS norm, op: [rms_norm, add_rms_norm], shapes: [1x4096, 128x4096], epsilon: 1e-5}
