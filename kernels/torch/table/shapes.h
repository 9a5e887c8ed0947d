// These are the shape rules. Each finds its arguments by their place in its operator's signature.
#pragma once

#include "torch/table/operator.h"

namespace aclnn::pytorch {

at::DimVector broadcast_shape(Call& call);

at::DimVector arange_shape(Call& call);
at::DimVector eye_shape(Call& call);
at::DimVector fill_shape(Call& call);
at::DimVector prelu_shape(Call& call);
at::DimVector range_shape(Call& call);
at::DimVector scale_shape(Call& call);

}  // namespace aclnn::pytorch
