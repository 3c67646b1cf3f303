#include "engine/serve/Leases.h"

#include "engine/base/Error.h"
#include "engine/base/Text.h"

#include <algorithm>

namespace cordon {
namespace {

constexpr std::size_t maxTermsBytes = 256 << 10;

[[noreturn]] void throwUnknown(const std::string& name)
{
    throw Error{ErrorCode::NotFound, "this server has no sandbox " + printable(name)};
}

} // namespace

bool Leases::Lease::hasAll(const std::multimap<std::string, std::string>& metadata) const
{
    return std::ranges::includes(terms.metadata, metadata);
}

Leases::Leases(ProgramsUser user, const Json& settings)
    : m_sandboxes{std::move(user), settings, maxSandboxes}, m_image{settings.value("image", "base")}
{
}

Leases::Lease Leases::create(Terms terms)
{
    if (terms.image != "base" && terms.image != m_image) {
        throw Error{ErrorCode::Forbidden,
                    "the user chooses the image, with `cordon serve --image`; ask for \"" + m_image
                        + "\" in place of " + printable(terms.image.substr(0, 100))};
    }
    if (dumpJson({terms.metadata, terms.variables}).size() > maxTermsBytes)
        throw Error{ErrorCode::InvalidInput, "metadata and variables may have up to 256 KiB"};
    // Those that the user has stopped give up their places.
    std::ignore = list();
    const std::string label = randomHex(8);
    const TimePoint asked = systemNow();
    const Json sandbox = m_sandboxes.create(label);
    const TimePoint now = systemNow();
    const TimePoint latestEnd = parseTime(sandbox.at("expires_at").get<std::string>());
    terms.endsAt = std::min(terms.endsAt.value_or(latestEnd) + (now - asked), latestEnd);
    Lease lease{sandbox.at("name"), std::move(terms),           now,  false,
                sandbox.at("cpus"), sandbox.at("memory_bytes"), label};
    const std::scoped_lock lock{m_mutex};
    m_held[lease.name] = {lease, latestEnd};
    return lease;
}

std::vector<Leases::Lease> Leases::list()
{
    // Held throughout, so that the engine's list has every sandbox that is here.
    const std::scoped_lock lock{m_mutex};
    const Json listed = m_sandboxes.connect().call("sandbox.list");
    Texts states;
    for (const Json& sandbox : listed.at("sandboxes"))
        states[sandbox.at("name")] = sandbox.at("state");
    std::vector<Lease> leases;
    std::erase_if(m_held, [&](const auto& entry) {
        const auto state = states.find(entry.first);
        if (state == states.end() || state->second == "stopped" || state->second == "stopping") {
            m_sandboxes.forget(entry.second.lease.label);
            return true;
        }
        leases.emplace_back(entry.second.lease).isHeld = state->second != "running";
        return false;
    });
    std::ranges::sort(leases, {}, &Lease::createdAt);
    return leases;
}

Leases::Lease Leases::find(const std::string& name)
{
    const std::vector<Lease> leases = list();
    const auto found = std::ranges::find(leases, name, &Lease::name);
    if (found == leases.end())
        throwUnknown(name);
    return *found;
}

Leases::Lease Leases::renew(const std::string& name, TimePoint endsAt)
{
    {
        const std::scoped_lock lock{m_mutex};
        if (const auto found = m_held.find(name); found != m_held.end())
            found->second.lease.terms.endsAt = std::min(endsAt, found->second.latestEnd);
    }
    return find(name);
}

void Leases::end(const std::string& name)
{
    const Lease lease = find(name);
    {
        const std::scoped_lock lock{m_mutex};
        if (lease.isHeld && m_held.contains(name)) {
            m_held.at(name).isOverdue = false;
            throw Error{ErrorCode::Conflict,
                        name + " is paused or isolated, so only the user can end it"};
        }
        if (m_held.erase(name) == 0)
            throwUnknown(name);
    }
    const std::shared_ptr<void> atEnd{nullptr, [&](void*) { m_sandboxes.forget(lease.label); }};
    m_sandboxes.end(lease.label);
}

std::vector<std::string> Leases::takeOverdue(TimePoint now)
{
    const std::scoped_lock lock{m_mutex};
    std::vector<std::string> names;
    for (auto& [name, held] : m_held) {
        if (held.lease.terms.endsAt <= now && !std::exchange(held.isOverdue, true))
            names.push_back(name);
    }
    return names;
}

} // namespace cordon
