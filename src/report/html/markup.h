#pragma once

#include <string>
#include <string_view>

namespace opgauge {

// Any bytes as the text of an element or of a quoted attribute, in HTML or XML. Of the control
// characters, only line ends stay.
std::string escape_markup(std::string_view text);

// Any bytes as a JSON string that cannot end the script element around it.
std::string script_string(std::string_view text);

}  // namespace opgauge
