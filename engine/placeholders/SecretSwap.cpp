#include "engine/placeholders/Credentials.h"
#include "engine/placeholders/HeldSecrets.h"
#include "engine/placeholders/ReplyMasker.h"
#include "engine/placeholders/SecretInspectors.h"

#include <algorithm>
#include <set>

namespace cordon {
namespace {

class SwapFilter;

/// What the filters of a sandbox share.
struct Shared {
    KnownValues known;
    /// The secrets whose values the daemon was asked for since they last changed.
    std::set<std::string> asked;
    /// Those whose requests went out with a value, and are not over.
    std::set<SwapFilter*> open;
};

class SwapFilter final : public PassageFilter {
public:
    SwapFilter(Overseer& overseer, PassagePtr passage, Shared& shared,
               std::vector<const HeldSecret*> bound)
        : PassageFilter{overseer, std::move(passage)}, m_shared{shared}, m_bound{std::move(bound)},
          m_reply{shared.known.masker()}
    {
    }
    ~SwapFilter() override { m_shared.open.erase(this); }

    void onRequest(Request request) override
    {
        ReplyMasker::prepare(request);
        // The server may repeat what another request, or another run, sent it.
        for (const HeldSecret* secret : m_bound) {
            if (secret->isIn(request.headers))
                m_used.push_back(secret->name());
            else if (!m_shared.asked.contains(secret->name()))
                m_onlyMasked.push_back(secret->name());
        }
        if (m_used.empty() && m_onlyMasked.empty()) {
            Filter::onRequest(std::move(request));
            return;
        }
        m_request = std::move(request);
        hold(Wait::ForMachine);
        askDaemon([this](const Json& values) { resumeAfter([&] { send(values); }); });
    }

    void onResponse(Response response) override
    {
        m_reply.maskHead(response);
        Filter::onResponse(std::move(response));
    }

    void onResponseData(std::string_view bytes) override { m_reply.maskData(bytes, m_toGuest); }

    void onResponseEnd(Headers trailers) override
    {
        m_reply.maskEnd(trailers, m_toGuest);
        Filter::onResponseEnd(std::move(trailers));
    }

    void onOver(const Outcome& /*outcome*/) override
    {
        m_shared.open.erase(this);
        if (m_reply.count() > 0)
            passage().notes["secrets_masked"] = m_reply.count();
    }

    /// `change` has the "name" of a secret, or a "grant".
    void onChanged(const Json& change)
    {
        const std::string name = change.value("name", "");
        if (std::ranges::count(m_used, name) > 0)
            refuse("Cordon ended the request: the user changed or removed the secret " + name
                   + '.');
        else if (change.contains("grant") && change["grant"] == grant())
            refuse("Cordon ended the request: the user revoked the grant for " + grant() + '.');
    }

    /// Ends the request if the daemon would not allow it now.
    void recheck()
    {
        askDaemon([](const Json&) {});
    }

private:
    [[nodiscard]] std::string grant() const { return passage().notes.value(grantNote, ""); }

    void askDaemon(const std::function<void(const Json& values)>& then)
    {
        const Json params{{"endpoint", passage().line.endpoint.text()},
                          {"use", m_used},
                          {"mask", m_onlyMasked},
                          {"grant", grant()}};
        m_call = overseer().call("secret.values", params,
                                 later([this, then](const Json& result, Fd, const Error* failure) {
                                     if (failure != nullptr)
                                         throw *failure;
                                     if (result.contains("refusal"))
                                         refuse(result["refusal"]);
                                     else
                                         then(result.at("values"));
                                 }));
    }

    void send(const Json& values)
    {
        m_shared.asked.insert(m_used.begin(), m_used.end());
        m_shared.asked.insert(m_onlyMasked.begin(), m_onlyMasked.end());
        for (const HeldSecret* secret : m_bound) {
            if (values.contains(secret->name()))
                m_shared.known.addValue(*secret, values[secret->name()]);
        }
        if (!m_used.empty()) {
            std::size_t size = 0;
            for (Header& header : m_request.headers) {
                swapIn(header, values);
                size += header.value.size();
                requireHttp(size <= maxHeadBytes, "with their secrets, the headers are too long");
            }
            passage().notes["secrets"] = m_used;
            m_shared.open.insert(this);
        }
        Filter::onRequest(std::move(m_request));
    }

    void swapIn(Header& header, const Json& values)
    {
        constexpr std::size_t maxUsesInHeader = 4;
        HeaderText text{header};
        const HeaderText given = text;
        for (const HeldSecret* secret : m_bound) {
            if (!given.holds(secret->placeholder) || !mayCarrySecret(header))
                continue;
            requireHttp(text.replace(secret->placeholder,
                                     values.at(secret->name()).get<std::string>(), maxUsesInHeader),
                        "a header repeats a placeholder too often");
        }
        if (text.text() == given.text())
            return;
        header.value = text.value();
        const auto isControl = [](unsigned char letter) {
            return std::iscntrl(letter) && letter != '\t';
        };
        requireHttp(std::ranges::none_of(header.value, isControl),
                    "the secret's value has several lines, which a header cannot carry");
        const auto lastWord = [](const std::string& value) {
            return value.substr(value.find(' ') + 1);
        };
        if (text.isBasic())
            m_shared.known.addBasic({lastWord(header.value), lastWord(given.value())});
    }

    Shared& m_shared;
    std::vector<const HeldSecret*> m_bound;
    std::vector<std::string> m_used;
    std::vector<std::string> m_onlyMasked;
    Request m_request;
    Ticket m_call;
    ReplyMasker m_reply;
    ReplyMasker::Sink m_toGuest = [this](std::string_view bytes) {
        if (!bytes.empty())
            Filter::onResponseData(bytes);
    };
};

class SecretSwap final : public Inspector {
public:
    SecretSwap(Overseer& overseer, const Policy& policy, const Placeholders& placeholders)
        : m_overseer{overseer}, m_secrets{policy, placeholders}
    {
        overseer.listen("secret.changed", [this](const Json& change) {
            m_shared.asked.erase(change.value("name", ""));
            forEachOpen([&](SwapFilter& filter) { filter.onChanged(change); });
        });
        // The last engine may have ended between a revocation and the news of it.
        overseer.listen("engine.joined", [this](const Json&) {
            m_shared.asked.clear();
            forEachOpen([](SwapFilter& filter) { filter.recheck(); });
        });
    }

    std::unique_ptr<Filter> filterFor(const Request& /*request*/,
                                      const PassagePtr& passage) override
    {
        auto bound = m_secrets.boundTo(passage->line.endpoint);
        if (bound.empty())
            return nullptr;
        return std::make_unique<SwapFilter>(m_overseer, passage, m_shared, std::move(bound));
    }

private:
    /// Ending one request may end others.
    void forEachOpen(const std::function<void(SwapFilter&)>& visit)
    {
        for (SwapFilter* filter : std::set{m_shared.open}) {
            if (m_shared.open.contains(filter))
                visit(*filter);
        }
    }

    Overseer& m_overseer;
    HeldSecrets m_secrets;
    Shared m_shared;
};

} // namespace

std::unique_ptr<Inspector> makeSecretSwap(Overseer& overseer, const Policy& policy,
                                          const Placeholders& placeholders)
{
    return std::make_unique<SecretSwap>(overseer, policy, placeholders);
}

} // namespace cordon
