-- One row per descriptor of the MeSH files loaded, unless they are older than the edition $1.
select
    descriptor_ui,
    name,
    is_current,
    coalesce(edition > $1, false) as is_newer
from mesh_descriptors
where not coalesce((select max(latest.edition) from mesh_descriptors as latest) < $1, false);
