#pragma once

#include <array>
#include <filesystem>

#include "model/certificate.h"
#include "run/outputs.h"

namespace opgauge {

// The order's command writes these, before the load and after it.
inline constexpr std::array kCommandFiles = {"before-load.txt", "after-load.txt"};

// This makes the folder and locks it. An earlier certificate there is refused or removed, as
// `earlier` says. `keeps_measurements` spares the files that only `accept` can make.
FileDescriptor claim_certificate_folder(const std::filesystem::path& folder, EarlierRun earlier,
                                        bool keeps_measurements);

void write_certificate(const Certificate& certificate, const std::filesystem::path& folder);

// If this throws, standard output cannot be used.
void print_certificate(const Certificate& certificate, const OutputOptions& output);

}  // namespace opgauge
