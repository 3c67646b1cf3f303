#pragma once

#include "engine/inspect/Inspector.h"
#include "engine/placeholders/HeldSecrets.h"
#include "engine/placeholders/RepositoryScope.h"

#include <set>

namespace cordon {

/// Keeps a git host's token to the workspace's remotes and what the user granted. A read of
/// anything else goes without it; a write is refused; and what cannot be told leaves a doubt.
class ScopeFilter : public PassageFilter {
public:
    /// "site/number" of remotes, as their hosts have revealed them.
    using Numbers = std::set<std::string>;

    /// `tokens` are in the request. They and `numbers` must outlive it.
    ScopeFilter(Overseer& overseer, PassagePtr passage, GitHost host,
                std::vector<const HeldSecret*> tokens, Numbers& numbers);

    void onRequest(Request request) override;
    void onRequestData(std::string_view bytes) override;
    void onRequestEnd(Headers trailers) override;
    void onResponse(Response response) override;

private:
    void judgeGraphQl();
    void needGrant(const std::string& repository);
    void goWithoutGrant();
    void pass();
    void learnNumber(const Response& response);
    [[nodiscard]] std::string explanation() const;

    GitHost m_host;
    std::vector<const HeldSecret*> m_tokens;
    Numbers& m_numbers;
    Reach m_reach;
    /// What a grant would have to name.
    std::string m_wanted;
    std::optional<Request> m_request;
    std::string m_body;
    std::optional<Headers> m_trailers;
    bool m_withheld = false;
    Ticket m_call;
};

} // namespace cordon
