#pragma once

#include <string>
#include <vector>

namespace cordon {

struct FormPart {
    std::string name;
    /// Whole, with any folders.
    std::string fileName;
    std::string_view content;
};

/// The parts of a multipart/form-data body, as browsers and Node write it. Throws InvalidInput.
[[nodiscard]] std::vector<FormPart> formParts(std::string_view contentType, std::string_view body);

} // namespace cordon
