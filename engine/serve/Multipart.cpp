#include "engine/serve/Multipart.h"

#include "engine/base/Error.h"

namespace cordon {
namespace {

constexpr std::size_t maxFormParts = 10'000;

/// Takes the text before `mark`, and the mark.
std::string_view cutAt(std::string_view& text, std::string_view mark)
{
    const std::size_t found = text.find(mark);
    if (found == std::string_view::npos)
        throw Error{ErrorCode::InvalidInput, "the body is no whole multipart/form-data"};
    const std::string_view before = text.substr(0, found);
    text.remove_prefix(before.size() + mark.size());
    return before;
}

/// Of a name, the HTML standard escapes only these three characters.
std::string quotedField(std::string_view head, const std::string& name)
{
    const std::string opening = "; " + name + "=\"";
    if (head.find(opening) == std::string_view::npos)
        return {};
    cutAt(head, opening);
    std::string value;
    for (std::string_view rest = cutAt(head, "\""); !rest.empty();) {
        const char plain = rest.starts_with("%22")   ? '"'
                           : rest.starts_with("%0A") ? '\n'
                           : rest.starts_with("%0D") ? '\r'
                                                     : rest[0];
        value += plain;
        rest.remove_prefix(plain == rest[0] ? 1 : 3);
    }
    return value;
}

} // namespace

std::vector<FormPart> formParts(std::string_view contentType, std::string_view body)
{
    cutAt(contentType, "boundary=");
    contentType.remove_prefix(contentType.starts_with('"') ? 1 : 0);
    const std::string edge =
        "--" + std::string{contentType.substr(0, contentType.find_first_of("\";"))};
    if (edge.size() > 72)
        throw Error{ErrorCode::InvalidInput, "a boundary may have up to 70 characters"};
    std::vector<FormPart> parts;
    for (cutAt(body, edge); !body.starts_with("--");) {
        if (parts.size() == maxFormParts)
            throw Error{ErrorCode::InvalidInput, "a request may hold up to 10,000 files"};
        const std::string_view head = cutAt(body, "\r\n\r\n");
        parts.push_back(
            {quotedField(head, "name"), quotedField(head, "filename"), cutAt(body, "\r\n" + edge)});
    }
    return parts;
}

} // namespace cordon
