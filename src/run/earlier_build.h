#pragma once

#include "analysis/backend_rows.h"
#include "base/files.h"
#include "run/remote_backend.h"

namespace opgauge {

// This class finds the build that made the rows of a stored backend: where it was, or else among
// the copies in its run folder. It must outlive the backend that it opens.
class EarlierBuild {
 public:
  explicit EarlierBuild(const BackendRows& rows) : rows_(rows) {}

  // The build gets the device and the threads of `twin`. Every library that loads has the hash that
  // the stored run recorded. If that cannot be had, UnusableError says why.
  RemoteBackend open_beside(const RemoteBackend& twin);

  // A build may load more when its cases run, and by a path that now leads to the new build's
  // library. This throws UnusableError if it has.
  void require_no_new_code_in(const RemoteBackend& backend) const;

 private:
  std::string library_path_for_copies(const std::filesystem::path& folder);
  RemoteBackend open(const std::string& library, const RemoteBackend& twin,
                     const BackendOptions& options) const;

  const BackendRows& rows_;
  FileDescriptor copies_;
};

}  // namespace opgauge
