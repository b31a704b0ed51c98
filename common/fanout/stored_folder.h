#pragma once

#include <cstddef>
#include <string>

// A folder that an earlier run left. Call these under its lock.
namespace fanfold {

// An error unless another folder could take its place, and it could be removed. It may be absent.
void refuse_unreplaceable(const std::string& folder);

// An error that names it, if the folder holds anything that its manifest does not list. It may be absent.
void refuse_foreign_files(const std::string& folder, size_t memory);

// Removes the files that the manifest lists, their folders, and the manifest. Anything else stays, and then
// so does the folder, and the result is false.
bool remove_listed_files(const std::string& folder, unsigned threads);

}  // namespace fanfold
