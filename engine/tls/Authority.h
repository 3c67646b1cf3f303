#pragma once

#include <memory>
#include <string>

struct ssl_st;

namespace cordon {

/// A certificate authority, as PEM.
struct AuthorityFiles {
    std::string certificate;
    std::string key;
};

/// `name` is shown by clients that list their authorities.
[[nodiscard]] AuthorityFiles makeAuthority(const std::string& name);

/// Issues a certificate for each host that it is asked about, and remembers the latest.
class Authority {
public:
    /// Throws Storage unless the files hold a certificate and its key.
    explicit Authority(const AuthorityFiles& files);
    ~Authority();

    /// Makes a server's session appear as `host`, a normalised name or an address.
    void certify(ssl_st& session, const std::string& host);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace cordon
