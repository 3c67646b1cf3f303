#include "engine/actions/Allowances.h"

#include "engine/crypto/Sha256.h"

namespace cordon {
namespace {

constexpr std::chrono::minutes approvalLasts{5};
constexpr std::chrono::minutes announcementLasts{1};
constexpr std::chrono::seconds secondTryComes{3};
constexpr std::size_t maxAnnouncements = 64;

} // namespace

std::string allowanceKey(const Endpoint& endpoint, const std::string& name)
{
    return sha256(endpoint.text() + ' ' + name);
}

Allowances::Allowance Allowances::fresh(std::string approval) const
{
    return {std::move(approval), m_clock() + approvalLasts};
}

void Allowances::open(const std::string& key, Allowance allowance)
{
    std::erase_if(m_open, [now = m_clock()](const auto& each) { return each.second.until <= now; });
    m_open[key] = std::move(allowance);
}

std::optional<Allowances::Allowance> Allowances::find(const std::string& key, bool usesUp)
{
    const auto found = m_open.find(key);
    if (found == m_open.end() || found->second.until <= m_clock())
        return {};
    if (!usesUp)
        return found->second;
    m_unlessUsed.erase(key);
    return m_open.extract(found).mapped();
}

bool Allowances::waitFor(const std::string& key, Waiter waiter)
{
    const auto [waiters, isFirst] = m_waiters.try_emplace(key);
    if (!isFirst)
        waiters->second.push_back(std::move(waiter));
    return !isFirst;
}

void Allowances::settle(const std::string& key, const std::string& refusal)
{
    if (const auto waiters = m_waiters.extract(key)) {
        for (const Waiter& waiter : waiters.mapped())
            m_loop.post([waiter, refusal] { waiter(refusal); });
    }
}

void Allowances::announce(const std::string& key, Recognition what)
{
    if (m_announced.size() == maxAnnouncements)
        m_announced.clear();
    m_announced[key] = {std::move(what), m_clock() + announcementLasts};
}

std::optional<Recognition> Allowances::announced(const std::string& key) const
{
    const auto found = m_announced.find(key);
    if (found == m_announced.end() || found->second.second <= m_clock())
        return {};
    return found->second.first;
}

void Allowances::unlessUsed(const std::string& key, Callback step)
{
    const auto [timer, isFirst] = m_unlessUsed.try_emplace(key, m_loop);
    if (!isFirst) {
        step();
        return;
    }
    timer->second.start(secondTryComes, [this, key, step = std::move(step)] {
        step();
        m_unlessUsed.erase(std::string{key});
    });
}

} // namespace cordon
