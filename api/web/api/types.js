/**
 * The server's JSON, as far as the page reads it.
 *
 * @typedef {{ code: string, message: string }} Fault
 * @typedef {'similar' | 'copy' | 'part'} Mode
 * @typedef {'identical' | 'copy' | 'variant' | 'part-of' | 'contains' | 'overlaps'} Relation
 *
 * @typedef {object} Access
 * @property {'search' | 'write' | 'admin'} role
 * @property {boolean} geometry
 * @property {boolean} filtered
 * @property {string[] | null} collections
 * @property {number} [max_body]
 *
 * @typedef {object} Collection
 * @property {string} name
 * @property {number} shapes
 * @property {number} pending
 * @property {{ modes: Mode[], methods: string[], originals: 'keep' | 'discard' }} settings
 *
 * @typedef {object} Shape
 * @property {string} id
 * @property {string} name
 * @property {string} format
 * @property {number} bytes
 * @property {string} sha256
 * @property {number} triangles
 * @property {number} area
 * @property {number | null} volume
 * @property {number[]} extent
 * @property {Record<string, unknown>} metadata
 * @property {string} created_at
 * @property {string} [parent]
 * @property {string} [warning]
 *
 * @typedef {{ shapes: Shape[], next: string | null, total: number }} ShapePage
 *
 * @typedef {object} Match
 * @property {Relation | null} relation
 * @property {number[]} transform
 * @property {number} scale
 * @property {boolean} mirrored
 * @property {number} tolerance
 * @property {{ query: number, result: number }} coverage
 *
 * @typedef {{ id: string, name: string, score: number, similarity: number, match?: Match }} Result
 *
 * @typedef {object} Region
 * @property {'added' | 'removed' | 'changed'} change
 * @property {number} area
 * @property {number} deviation
 * @property {{ min: number[], max: number[] }} box
 *
 * @typedef {{ match: Match, deviation: number, region_count: number, regions: Region[] }} Comparison
 *
 * @typedef {{ id: string, relation: Relation, wasted_bytes: number, shapes: Shape[], related: Result[] }} Group
 * @typedef {object} GroupPage
 * @property {Group[]} groups
 * @property {string | null} next
 * @property {number} total
 * @property {number} wasted_bytes
 * @property {string | null} grouped_at
 *
 * @typedef {object} Outcome What became of one file
 * @property {string} name
 * @property {'added' | 'present' | 'skipped' | 'failed'} status
 * @property {string} [id]
 * @property {string} [warning]
 * @property {Fault} [error]
 *
 * @typedef {object} Task
 * @property {number} id
 * @property {string} kind
 * @property {string | null} shape
 * @property {'queued' | 'running' | 'succeeded' | 'failed' | 'canceled'} status
 * @property {number} progress
 * @property {any} result
 * @property {Fault | null} error
 * @property {string} created_at
 * @property {string | null} finished_at
 */
export {};
