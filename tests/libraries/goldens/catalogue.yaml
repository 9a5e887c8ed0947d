# These operators of the catalogue are judged by Python functions in place of their formulas.
operators:
  Gelu: {dtypes: &floats [fp16, bf16, fp32], golden: goldens.py:gelu}
  Sigmoid: {dtypes: *floats, golden: goldens.py:sigmoid}
  Log1p: {dtypes: *floats, golden: goldens.py:log1p}
  Exp: {dtypes: [fp16, bf16, fp32, fp64], golden: goldens.py:exp}
  Maximum: {dtypes: *floats, golden: goldens.py:maximum}
  Softmax: {dtypes: *floats, golden: goldens.py:softmax}
  Matmul: {dtypes: *floats, golden: goldens.py:matmul}
  RmsNorm: {golden: goldens.py:rms_norm}
