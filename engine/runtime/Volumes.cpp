#include "engine/runtime/Volumes.h"

#include "engine/runtime/Xml.h"

#include <fcntl.h>

namespace cordon {
namespace {

int descriptorAt(void* file)
{
    return static_cast<Fd*>(file)->get();
}

int readPiece(virStream* /*stream*/, char* bytes, std::size_t count, void* file)
{
    return static_cast<int>(read(descriptorAt(file), bytes, count));
}

int writePiece(virStream* /*stream*/, const char* bytes, std::size_t count, void* file)
{
    return static_cast<int>(write(descriptorAt(file), bytes, count));
}

int findHole(virStream* /*stream*/, int* inData, long long* length, void* file)
{
    const int descriptor = descriptorAt(file);
    const off_t here = lseek(descriptor, 0, SEEK_CUR);
    const off_t data = lseek(descriptor, here, SEEK_DATA);
    *inData = data == here ? 1 : 0;
    const off_t end = data > here
                          ? data
                          : lseek(descriptor, data < 0 ? 0 : here, data < 0 ? SEEK_END : SEEK_HOLE);
    *length = end - here;
    return lseek(descriptor, here, SEEK_SET) < 0 || end < 0 ? -1 : 0;
}

int skipHole(virStream* /*stream*/, long long length, void* file)
{
    return lseek(descriptorAt(file), length, SEEK_CUR) < 0 ? -1 : 0;
}

} // namespace

Volumes::Volumes(Libvirt& libvirt, const std::string& pool, const Path& folder)
    : m_connection{libvirt.connection()}
{
    static std::mutex making;
    const std::lock_guard lock{making};
    m_pool.reset(virStoragePoolLookupByName(m_connection.get(), pool.c_str()));
    if (m_pool)
        return;
    pugi::xml_document document;
    const pugi::xml_node root = xml::add(document.root(), "pool", {{"type", "dir"}});
    xml::add(root, "name", {}, pool);
    xml::add(xml::add(root, "target"), "path", {}, folder);
    m_pool.reset(virStoragePoolCreateXML(m_connection.get(), xml::textOf(document).c_str(),
                                         VIR_STORAGE_POOL_CREATE_WITH_BUILD));
    if (!m_pool)
        virt::fail("make the folder " + folder.string() + " on the host");
}

std::vector<std::string> Volumes::names() const
{
    virStorageVol** volumes = nullptr;
    const int count = virStoragePoolListAllVolumes(m_pool.get(), &volumes, 0);
    if (count < 0)
        virt::fail("list the host's files");
    const std::unique_ptr<virStorageVol*, virt::Releaser<std::free>> list{volumes};
    std::vector<std::string> found;
    found.reserve(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index)
        found.emplace_back(virStorageVolGetName(virt::Volume{volumes[index]}.get()));
    return found;
}

bool Volumes::has(const std::string& name) const
{
    return std::ranges::count(names(), name) > 0;
}

virt::Volume Volumes::create(const std::string& name, std::uintmax_t bytes) const
{
    remove(name);
    pugi::xml_document document;
    const pugi::xml_node root = xml::add(document.root(), "volume");
    xml::add(root, "name", {}, name);
    xml::add(root, "allocation", {}, "0");
    xml::add(root, "capacity", {}, std::to_string(bytes));
    xml::add(xml::add(root, "target"), "format", {{"type", "raw"}});
    virt::Volume volume{virStorageVolCreateXML(m_pool.get(), xml::textOf(document).c_str(), 0)};
    if (!volume)
        virt::fail("make " + name + " on the host");
    return volume;
}

void Volumes::touch(const std::string& name) const
{
    std::ignore = create(name, 0);
}

void Volumes::upload(const Path& file, const std::string& name) const
{
    Fd source = openFile(file, O_RDONLY);
    const virt::Volume volume = create(name, file_size(file));
    const virt::Stream stream{virStreamNew(m_connection.get(), 0)};
    if (virStorageVolUpload(volume.get(), stream.get(), 0, 0, VIR_STORAGE_VOL_UPLOAD_SPARSE_STREAM)
            < 0
        || virStreamSparseSendAll(stream.get(), readPiece, findHole, skipHole, &source) < 0
        || virStreamFinish(stream.get()) < 0)
        virt::fail("upload " + file.filename().string());
}

void Volumes::download(const std::string& name, const Path& file) const
{
    Fd target = openFile(file, O_WRONLY | O_CREAT | O_TRUNC);
    const virt::Volume volume{virStorageVolLookupByName(m_pool.get(), name.c_str())};
    if (!volume)
        virt::fail("find " + name + " on the host");
    const virt::Stream stream{virStreamNew(m_connection.get(), 0)};
    if (virStorageVolDownload(volume.get(), stream.get(), 0, 0,
                              VIR_STORAGE_VOL_DOWNLOAD_SPARSE_STREAM)
            < 0
        || virStreamSparseRecvAll(stream.get(), writePiece, skipHole, &target) < 0
        || virStreamFinish(stream.get()) < 0)
        virt::fail("download " + name);
    checked(ftruncate(target.get(), lseek(target.get(), 0, SEEK_CUR)), "write " + file.string());
}

void Volumes::remove(const std::string& name) const
{
    const virt::Volume volume{virStorageVolLookupByName(m_pool.get(), name.c_str())};
    if (volume ? virStorageVolDelete(volume.get(), 0) < 0
               : virGetLastErrorCode() != VIR_ERR_NO_STORAGE_VOL)
        virt::fail("remove " + name + " from the host");
}

void Volumes::removeAll() const
{
    for (const std::string& name : names())
        remove(name);
    // Only a pool that is stopped can lose its folder, and only a defined one outlives its stop.
    const std::string description =
        virt::take(virStoragePoolGetXMLDesc(m_pool.get(), 0), "read the host's pool");
    if (!virt::StoragePool{virStoragePoolDefineXML(m_connection.get(), description.c_str(), 0)}
        || virStoragePoolDestroy(m_pool.get()) < 0 || virStoragePoolDelete(m_pool.get(), 0) < 0
        || virStoragePoolUndefine(m_pool.get()) < 0)
        virt::fail("remove Cordon's folder from the host");
}

} // namespace cordon
