#pragma once

#include <string>

namespace opgauge {

// If standard error is a terminal, this is one line there that each new text replaces.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { hide(); }

  bool is_enabled() const { return is_enabled_; }
  bool is_visible() const { return is_visible_; }

  void show(const std::string& text);
  void hide();

 private:
  bool is_enabled_;
  bool is_visible_ = false;
};

// The text reads "2:05 left".
std::string time_left_text(double seconds);

}  // namespace opgauge
