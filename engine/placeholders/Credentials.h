#pragma once

// How a request carries credentials. Pure.

#include "engine/http/Message.h"

namespace cordon {

/// A header's value as a server reads it: with Basic authentication, the decoded "user:password".
class HeaderText {
public:
    explicit HeaderText(const Header& header);

    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] bool isBasic() const { return m_basic; }
    [[nodiscard]] bool holds(std::string_view part) const
    {
        return m_text.find(part) != std::string::npos;
    }

    /// Returns false, and stops, if `from` is there more than `maxCount` times.
    [[nodiscard]] bool replace(std::string_view from, std::string_view to, std::size_t maxCount);
    /// As it is sent.
    [[nodiscard]] std::string value() const;

private:
    std::string m_text;
    bool m_basic = false;
};

/// False for a header that servers store, publish or echo in another form, such as Content-Type.
[[nodiscard]] bool mayCarrySecret(const Header& header);

/// Where the request has a credential that is not one of `placeholders`, as in "the header
/// x-api-key". Empty if it has none.
[[nodiscard]] std::string foreignCredentialIn(const Headers& headers, std::string_view query,
                                              const std::vector<std::string>& placeholders);

/// Keeps only the cookies that are one of `placeholders`. Returns whether it dropped any.
bool dropForeignCookies(Headers& headers, const std::vector<std::string>& placeholders);

} // namespace cordon
