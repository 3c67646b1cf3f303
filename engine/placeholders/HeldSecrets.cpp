#include "engine/placeholders/HeldSecrets.h"

#include "engine/placeholders/Binding.h"
#include "engine/placeholders/Credentials.h"

#include <algorithm>

namespace cordon {

bool HeldSecret::isIn(const Headers& headers) const
{
    return std::ranges::any_of(headers, [this](const Header& header) {
        return HeaderText{header}.holds(placeholder) && mayCarrySecret(header);
    });
}

HeldSecrets::HeldSecrets(const Policy& policy,
                         const std::map<std::string, std::string>& placeholders)
    : m_policy{policy}
{
    for (const SecretBinding& binding : policy.traffic.secrets) {
        if (placeholders.contains(binding.name))
            m_all.push_back({&binding, placeholders.at(binding.name)});
    }
}

std::vector<const HeldSecret*> HeldSecrets::boundTo(const Endpoint& endpoint) const
{
    std::vector<const HeldSecret*> bound;
    for (const HeldSecret& secret : m_all) {
        if (binds(m_policy, *secret.binding, endpoint))
            bound.push_back(&secret);
    }
    return bound;
}

void KnownValues::addValue(const HeldSecret& secret, const std::string& value)
{
    add(m_latest[secret.name()], value, [&] { return masksFor(value, secret.placeholder); });
}

void KnownValues::addBasic(const Mask& credentials)
{
    add(m_latest[{}], credentials.hidden, [&] { return MaskList{credentials}; });
}

void KnownValues::add(std::deque<Entry>& latest, const std::string& key,
                      const std::function<MaskList()>& make)
{
    if (const auto known = std::ranges::find(latest, key, &Entry::key); known != latest.end()) {
        std::rotate(latest.begin(), known, known + 1);
        return;
    }
    latest.push_front({key, make()});
    latest.resize(std::min(latest.size(), maxOfEach));
    m_masks->clear();
    for (const auto& named : m_latest) {
        for (const Entry& entry : named.second)
            m_masks->insert(m_masks->end(), entry.masks.begin(), entry.masks.end());
    }
}

} // namespace cordon
